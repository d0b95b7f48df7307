package org.sepia.local.demo;

import java.util.List;
import org.sepia.capture.BadInputException;
import org.sepia.capture.filter.FlowFilter;
import org.sepia.capture.flow.Prefix;
import org.sepia.inputpeer.summary.Count;
import org.sepia.inputpeer.summary.Feature;
import org.sepia.inputpeer.summary.Settings;
import org.sepia.inputpeer.summary.Summary;
import org.sepia.inputpeer.summary.TrafficSummary;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The made-up networks. Each has a quarter of 192.0.2.0/24 and a /48 of 2001:db8::/32. */
public enum DemoNetwork {
  CAMPUS("campus", 60_000, 0.10, true),
  HOSTING("hosting", 90_000, 0.03, true),
  ISP("isp", 140_000, 0.25, true),
  CLINIC("clinic", 12_000, 0.01, false);

  /** The source that probes every IPv4 address of three of the networks, once. */
  public static final Key SCANNER = Key.ipv4(Traffic.SCANNER);

  private final String peerName;
  final int conversations;
  final double peerToPeerShare;
  final boolean scanned;

  DemoNetwork(String peerName, int conversations, double peerToPeerShare, boolean scanned) {
    this.peerName = peerName;
    this.conversations = conversations;
    this.peerToPeerShare = peerToPeerShare;
    this.scanned = scanned;
  }

  /** Its name as an input peer. */
  public String peerName() {
    return peerName;
  }

  /** Counts one window of its flows, which is the same window on every call. */
  public Summary summarise(Feature feature, FlowFilter filter, Input.Kind kind)
      throws BadInputException {
    Traffic traffic = new Traffic(this);
    List<Prefix> own = traffic.ownPrefixes();
    TrafficSummary summary =
        new TrafficSummary(new Settings(feature, Count.FLOWS, filter, own), kind);
    traffic.generate(summary::add);
    return summary.finish(peerName);
  }
}
