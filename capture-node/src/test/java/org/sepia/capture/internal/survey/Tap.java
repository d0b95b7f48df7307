package org.sepia.capture.internal.survey;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.TrustStore;

/** The frames of one generated TCP connection, whose sequence numbers wrap around early on. */
final class Tap {
  static final int RAW_IP = 101;

  final List<Bytes> frames = new ArrayList<>();
  private final int port;
  private final int segmentSize;
  private int client = -40;
  private int server = -300;

  Tap(int clientPort, int segmentSize) {
    port = clientPort;
    this.segmentSize = segmentSize;
    frames.add(frame(true, client++, 0x02, new Bytes()));
    frames.add(frame(false, server++, 0x12, new Bytes()));
  }

  static Tap of(Bytes clientFlight, Bytes serverFlight) {
    return new Tap(50_000, 1400).fromClient(clientFlight).fromServer(serverFlight);
  }

  @CanIgnoreReturnValue
  Tap fromClient(Bytes data) {
    client = send(true, client, data);
    return this;
  }

  @CanIgnoreReturnValue
  Tap fromServer(Bytes data) {
    server = send(false, server, data);
    return this;
  }

  private int send(boolean byClient, int sequence, Bytes data) {
    for (int at = 0; at < data.size(); at += segmentSize) {
      frames.add(
          frame(
              byClient,
              sequence + at,
              0x18,
              data.part(at, Math.min(data.size(), at + segmentSize))));
    }
    return sequence + data.size();
  }

  Bytes frame(boolean byClient, int sequence, int flags, Bytes payload) {
    return Bytes.hex("4500")
        .put(2, 40 + payload.size(), 7, 0, 0x4006, 0)
        .add(Bytes.hex(byClient ? "c0000201 c6336401" : "c6336401 c0000201"))
        .put(2, byClient ? port : 7443, byClient ? 7443 : port)
        .put(4, sequence, flags == 0x02 ? 0 : byClient ? server : client)
        .put(2, 0x5000 | flags, 65_535, 0, 0)
        .add(payload);
  }

  static Bytes pcap(List<Bytes> frames) {
    Bytes file = Bytes.pcap(RAW_IP);
    for (Bytes frame : frames) {
      file.put(4, Issued.NOW.getEpochSecond(), 0, frame.size(), frame.size()).add(frame);
    }
    return file;
  }

  static List<Handshake> survey(List<Bytes> frames, TrustStore trust) throws BadInputException {
    FlowReader reader = new CapturedHandshakes("tap", pcap(frames).stream(), trust);
    List<Handshake> found = new ArrayList<>();
    for (FlowRecord flow = new FlowRecord(); reader.next(flow); ) {
      assertThat(flow.dstPort).isEqualTo(7443);
      found.add(Objects.requireNonNull(flow.handshake));
    }
    return found;
  }

  Handshake only() throws BadInputException {
    return Iterables.getOnlyElement(survey(frames, TrustStore.JDK));
  }
}
