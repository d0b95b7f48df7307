package org.sepia.capture.internal.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.LastErrorException;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/**
 * An AF_PACKET socket and its TPACKET_V3 ring, for one thread. The kernel fills a block with frames
 * and hands it over whole, so that a busy lane makes no system call. The layouts and numbers are
 * those of {@code linux/if_packet.h}. A failed call throws {@link LastErrorException}.
 */
final class Ring implements AutoCloseable {
  /** The kernel hands over a block after this long, full or not. */
  static final int RETIRE_MILLIS = 50;

  /** Holds the largest frame that offloads make, and stays in a core's cache. */
  private static final int BLOCK = 256 << 10;

  private static final int AF_PACKET = 17;
  private static final int SOCK_RAW = 3;
  private static final short ETH_P_ALL = 3;
  private static final int SOL_SOCKET = 1;
  private static final int SO_ERROR = 4;
  private static final int SO_ATTACH_FILTER = 26;
  private static final int SOL_PACKET = 263;
  private static final int ADD_MEMBERSHIP = 1;
  private static final int MR_PROMISC = 1;
  private static final int RX_RING = 5;
  private static final int STATISTICS = 6;
  private static final int VERSION = 10;
  private static final int TPACKET_V3 = 2;
  private static final int FANOUT = 18;
  private static final int FANOUT_UNIQUE_ID = 0x2000 << 16;
  private static final int BPF_RETURN = 6;
  private static final int READ_WRITE = 3;
  private static final int MAP_SHARED = 1;
  private static final int POLLIN = 1;
  private static final int SIOCETHTOOL = 0x8946;
  private static final int ARPHRD_ETHER = 1;
  private static final int ARPHRD_LOOPBACK = 772;
  private static final int PACKET_OUTGOING = 4;

  // In tpacket_block_desc.
  private static final int STATUS = 8;
  private static final int FRAME_COUNT = 12;
  private static final int FIRST_FRAME = 16;
  private static final int USED = 20;

  // In tpacket3_hdr, and the sockaddr_ll after it.
  private static final int SECONDS = 4;
  private static final int NANOS = 8;
  private static final int CAPTURED = 12;
  private static final int WIRE_LENGTH = 16;
  private static final int LINK_OFFSET = 24;
  private static final int NETWORK_OFFSET = 26;
  private static final int HARDWARE = 56;
  private static final int DIRECTION = 58;

  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final Libc libc;
  private final int socket;
  private final byte[] block = new byte[BLOCK];
  private final ByteBuffer fields = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
  private @Nullable Pointer mapping;
  private ByteBuffer ring = ByteBuffer.allocate(0);
  private int nextBlock;
  private int nextFrame;
  private int framesLeft;

  /** Opens the socket, which takes no frames yet. */
  Ring(Libc libc) {
    this.libc = libc;
    socket = libc.socket(AF_PACKET, SOCK_RAW | Libc.SOCK_CLOEXEC, 0);
  }

  /**
   * Joins a fan-out group, or with -1 founds one, and returns its number. The kernel divides the
   * packets by a hash that is the same for both directions. None is taken until {@link #keep}: each
   * socket would see them all before it joins.
   */
  int attach(int device, int mebibytes, int group) {
    int size = mebibytes << 20;
    set(VERSION, TPACKET_V3);
    set(RX_RING, BLOCK, size / BLOCK, BLOCK, size / BLOCK, RETIRE_MILLIS, 0, 0);
    mapping = libc.mmap(null, size, READ_WRITE, MAP_SHARED, socket, 0);
    ring = mapping.getByteBuffer(0, size).order(ByteOrder.LITTLE_ENDIAN);
    bind(device);
    set(ADD_MEMBERSHIP, device, MR_PROMISC, 0, 0);
    set(FANOUT, group < 0 ? FANOUT_UNIQUE_ID : group);
    return get(SOL_PACKET, FANOUT, 1)[0] & 0xffff;
  }

  /** Fails if the interface is down. It takes no frames. */
  void bind(int device) {
    keep(0);
    ByteBuffer address = ByteBuffer.allocate(20).order(ByteOrder.LITTLE_ENDIAN);
    address.putShort((short) AF_PACKET).putShort(Short.reverseBytes(ETH_P_ALL)).putInt(device);
    libc.bind(socket, address.array(), address.capacity());
    checkUp();
  }

  /** From now on takes so many bytes of each frame, by a filter of one instruction. */
  void keep(int bytes) {
    try (Memory program = new Memory(8)) {
      program.setLong(0, (long) bytes << 32 | BPF_RETURN);
      long[] filter = {1, Pointer.nativeValue(program)};
      libc.setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, filter, 16);
    }
  }

  /** Copies out the next block and gives it back; false if the kernel still has it. */
  boolean take() {
    if (((int) INTS.getAcquire(ring, nextBlock + STATUS) & 1) == 0) {
      return false;
    }
    ring.get(nextBlock, block, 0, ring.getInt(nextBlock + USED));
    INTS.setRelease(ring, nextBlock + STATUS, 0);
    nextBlock = (nextBlock + BLOCK) % ring.capacity();
    framesLeft = fields.getInt(FRAME_COUNT);
    nextFrame = fields.getInt(FIRST_FRAME);
    return true;
  }

  /** Overwrites the packet with the block's next frame, not yet decoded; false after the last. */
  boolean next(Packet packet) {
    while (framesLeft > 0) {
      framesLeft--;
      int at = nextFrame;
      nextFrame += fields.getInt(at);
      int hardware = fields.getChar(at + HARDWARE);
      if (hardware == ARPHRD_LOOPBACK && block[at + DIRECTION] == PACKET_OUTGOING) {
        continue; // it is seen again as it comes in
      }
      boolean ethernet = hardware == ARPHRD_ETHER || hardware == ARPHRD_LOOPBACK;
      int link = fields.getChar(at + LINK_OFFSET);
      int skipped = ethernet ? 0 : fields.getChar(at + NETWORK_OFFSET) - link;
      packet.wrap(
          ethernet ? LinkType.ETHERNET : LinkType.RAW,
          block,
          at + link + skipped,
          Math.max(0, fields.getInt(at + CAPTURED) - skipped),
          fields.getInt(at + WIRE_LENGTH) - skipped);
      packet.nanos =
          Integer.toUnsignedLong(fields.getInt(at + SECONDS)) * 1_000_000_000
              + fields.getInt(at + NANOS);

      return true;
    }
    return false;
  }

  /** Waits a little for a block. */
  void await() {
    int[] descriptor = {socket, POLLIN};
    if (libc.poll(descriptor, 1, 2 * RETIRE_MILLIS) > 0 && descriptor[1] >>> 16 != POLLIN) {
      checkUp();
    }
  }

  private void checkUp() {
    int error = get(SOL_SOCKET, SO_ERROR, 1)[0];
    if (error != 0) {
      throw new LastErrorException(error);
    }
  }

  /** The frames that have found the ring full since the last call. */
  long drops() {
    return Integer.toUnsignedLong(get(SOL_PACKET, STATISTICS, 3)[1]);
  }

  /** The words of an ethtool structure, all 0 if the driver has no such setting. */
  int[] ethtool(String device, int command) {
    int[] words = new int[32];
    try (Memory answer = new Memory(4L * words.length)) {
      answer.clear();
      answer.setInt(0, command);
      ByteBuffer request = ByteBuffer.allocate(40).order(ByteOrder.LITTLE_ENDIAN);
      request.put(device.getBytes(UTF_8)).putLong(16, Pointer.nativeValue(answer));
      return libc.ioctl(socket, SIOCETHTOOL, request.array()) < 0
          ? words
          : answer.getIntArray(0, words.length);
    }
  }

  private void set(int option, int... value) {
    libc.setsockopt(socket, SOL_PACKET, option, value, 4 * value.length);
  }

  private int[] get(int level, int option, int count) {
    int[] value = new int[count];
    libc.getsockopt(socket, level, option, value, new int[] {4 * count});
    return value;
  }

  @Override
  public void close() {
    if (mapping != null) {
      libc.munmap(mapping, ring.capacity());
    }
    libc.close(socket);
  }
}
