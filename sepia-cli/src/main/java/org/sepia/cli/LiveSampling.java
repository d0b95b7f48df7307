package org.sepia.cli;

import com.google.common.base.Preconditions;
import java.time.Clock;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.live.CapturePoint;
import org.sepia.capture.internal.live.LaneListener;
import org.sepia.capture.internal.live.LiveCapture;
import org.sepia.capture.internal.meter.MeterSettings;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.sampling.Sampling;

/** Feeds a sampling from an interface. There is one lane, as each buffer takes one writer. */
final class LiveSampling implements LaneListener {
  private final Sampling sampling;
  private long bytes;

  LiveSampling(Sampling sampling) {
    this.sampling = sampling;
  }

  LiveCapture start(String device) throws BadInputException {
    MeterSettings least =
        new MeterSettings(1, MeterSettings.SMALLEST_TABLE, MeterSettings.USUAL.activeSeconds());
    CapturePoint tap = new CapturePoint(device, least, CapturePoint.USUAL_RING, List.of());
    return LiveCapture.start(tap, List.of(this), Clock.systemUTC());
  }

  /** The IP frames' length on the wire, once the capture is closed. */
  long bytes() {
    return bytes;
  }

  @Override
  public boolean needsPayload() {
    return true;
  }

  @Override
  public void packet(Packet packet) {
    bytes += packet.wireLength;
    Preconditions.checkState(sampling.accept(packet), "An interface has one link type.");
  }

  @Override
  public void flow(FlowRecord flow) {
    // The lane meters what it reads, but only the packets are wanted.
  }
}
