package org.sepia.inputpeer.internal.daemon;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.outputs.ResultActions;

/** Puts a node together from a peer's file, with its journal and its results on disk. */
public final class InputNodes {
  private InputNodes() {}

  /** The node of {@code sepia input-peer}. */
  public static Node daemon(PeerSetup setup, NodeEnvironment environment) {
    setup.check(environment.editions().get());
    return node(setup, environment, setup.feeds(environment));
  }

  /** A node that delivers what is journalled and gathers results, and decides nothing. */
  public static Node sender(PeerSetup setup, NodeEnvironment environment) {
    return node(setup, environment, null);
  }

  private static Node node(
      PeerSetup setup, NodeEnvironment environment, @Nullable Map<String, Feed> feeds) {
    Approvals approvals = new Approvals(setup.file());
    InputJournal journal = InputJournal.open(setup.file().state());
    journal.budget().limitBy(approvals::budget);
    return new InputNode(
        environment,
        journal,
        approvals,
        feeds,
        LookBack.of(setup.file()),
        new ResultActions(setup.file(), setup.outputs(), journal, environment));
  }
}
