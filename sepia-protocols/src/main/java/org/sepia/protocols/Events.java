package org.sepia.protocols;

import java.util.List;
import java.util.stream.Stream;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.ResultType;

/**
 * What the protocols on events have in common. Each input peer shares a fixed number of slots,
 * whatever it has seen: a bit that says whether the slot holds an event, its weight, and its key.
 * The privacy peers add them up by key.
 */
sealed interface Events permits FieldEvents, WordEvents {
  /** The most numbers that a result may hold. */
  int MAX_CELLS = 1 << 26;

  /** What can be opened with a key. */
  enum Amount {
    PEERS,
    WEIGHT,
    REPORTERS
  }

  List<Column> columns();

  long memory();

  List<long[]> share(Input input);

  /** See {@link Protocol#clips}. */
  default boolean clips(Input input, List<long[]> shared) {
    return false;
  }

  /** What is 0 unless an input peer reports a key twice, or more events than it may. */
  List<SecretVector> violations(Inputs inputs);

  /** Opens the keys with so many reports and at least the least weight, in a random order. */
  long[] openReported(Inputs inputs, long minPeers);

  /** Opens how many keys have so many reports. */
  long[] countReported(Inputs inputs, long minPeers);

  /** Opens the k heaviest keys. Ties go to the lowest keys, or to random ones if keys are long. */
  long[] openHeaviest(Inputs inputs, long k);

  /** The rows that were opened, with null for the amounts that were not. */
  Stream<ResultType.Row> read(long[] opened, List<String> inputPeers);
}
