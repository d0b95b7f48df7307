package org.sepia.capture.internal.live;

import static com.google.common.base.Preconditions.checkArgument;

import com.sun.jna.LastErrorException;
import java.util.List;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.meter.MeterSettings;

/**
 * Where to capture.
 *
 * @param device the interface's name
 * @param ringMebibytes the size of each lane's ring
 * @param cores one for each lane to be pinned to, or none
 */
public record CapturePoint(
    String device, MeterSettings metering, int ringMebibytes, List<Integer> cores) {
  public static final int USUAL_RING = 32;
  public static final int LARGEST_RING = 1024;
  public static final int LAST_CORE = 1023;

  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[!-~&&[^/:]]{1,15}");

  public CapturePoint {
    cores = List.copyOf(cores);
    checkArgument(ringMebibytes >= 1 && ringMebibytes <= LARGEST_RING, "ringMebibytes");
    checkArgument(cores.isEmpty() || cores.size() == metering.lanes(), "cores");
  }

  /** Whether Linux could call an interface so. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  String where() {
    return "Interface " + BadInputException.quote(device);
  }

  int index(Libc libc) throws BadInputException {
    int index = isName(device()) ? libc.if_nametoindex(device()) : 0;
    if (index == 0) {
      throw new BadInputException(where(), "there is no such interface", "see 'ip link'");
    }
    return index;
  }

  BadInputException worded(Libc libc, LastErrorException error) {
    return switch (error.getErrorCode()) {
      case Libc.EPERM, Libc.EACCES ->
          new BadInputException(
              where(),
              "capturing needs the capability CAP_NET_RAW",
              "grant it with AmbientCapabilities=CAP_NET_RAW in the systemd unit, or with --cap-add NET_RAW to a container");
      case Libc.ENETDOWN ->
          new BadInputException(
              where(), "it is down or gone", "bring it up with 'ip link set " + device() + " up'");
      case Libc.ENOMEM ->
          new BadInputException(
              where(),
              "the kernel has no memory for the rings",
              "use smaller rings or fewer lanes");
      default ->
          new BadInputException(
              where(),
              "the kernel refuses (" + libc.strerror(error.getErrorCode()) + ")",
              "check that the cores exist, and that AF_PACKET sockets are allowed");
    };
  }
}
