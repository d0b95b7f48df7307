package org.sepia.capture.internal.survey;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.tls.TrustStore;

/** A capture as one record for each TLS handshake. */
public final class CapturedHandshakes implements FlowReader {
  private final String name;
  private final CaptureReader capture;
  private final Survey survey;
  private final Packet packet = new Packet();
  private boolean ended;

  public CapturedHandshakes(String name, InputStream in, TrustStore trust)
      throws BadInputException {
    this.name = name;
    capture = new CaptureReader(name, in);
    survey = new Survey(trust);
  }

  @Override
  public boolean next(FlowRecord flow) throws BadInputException {
    while (!survey.poll(flow)) {
      if (ended) {
        return false;
      }
      ended = !capture.next(packet);
      if (ended) {
        survey.finish();
      } else {
        survey.add(packet);
      }
    }
    return true;
  }

  @Override
  public long skipped() {
    return capture.isCutShort() ? 1 : 0;
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(capture.warnings());
    String start = BadInputException.escape(name) + ": ";
    if (survey.unread() > 0) {
      warnings.add(
          start
              + "handshakes without a whole ServerHello ("
              + survey.unread()
              + ") are left out; capture whole packets.");
    }
    if (survey.evicted() > 0) {
      warnings.add(
          start
              + "too many handshakes were under way at once, so the oldest ("
              + survey.evicted()
              + ") are incomplete or left out.");
    }
    return warnings;
  }

  @Override
  public String place() {
    return capture.place();
  }
}
