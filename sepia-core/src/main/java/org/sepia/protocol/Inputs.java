package org.sepia.protocol;

import java.util.List;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/**
 * The shares that one privacy peer holds of the roster's submissions. Columns are numbered as in
 * {@link Protocol#columns}. Reading them is local and opens nothing.
 */
public interface Inputs {
  /** The engine that these shares belong to. */
  Engine engine();

  /** How many input peers take part, which can be fewer than the job allows. */
  int count();

  /** Their names, in the roster's order. */
  List<String> names();

  /** One input peer's column; peers are numbered from 0 in the roster's order. */
  SecretVector ofPeer(int peer, int column);

  /** The column of every input peer, one after another. */
  SecretVector column(int column);

  /** The column added up over the input peers, position by position. */
  SecretVector sum(int column);

  /**
   * The positions from {@code from} up to {@code to} of a column of {@link Column#words}, of every
   * input peer one after another. Such a column can be read in no other way.
   */
  SecretWords words(int column, int from, int to);

  /**
   * <b>Reveals the vectors</b> to one input peer, and to no privacy peer. Everybody learns that it
   * was given something. Call it in {@link Protocol#compute}, at most once for each peer. All calls
   * together take two rounds, after {@code compute} has returned.
   *
   * <p>The values must depend on the inputs alone, not on the engine's randomness: if a window is
   * tried twice, the privacy peers learn by how much the two attempts' values differ. {@code
   * Cluster.cleartext()} checks that.
   *
   * @param outputs one for each of {@link Protocol#privateOutputs}
   */
  void openTo(int peer, SecretVector... outputs);

  /**
   * The values, each with its own sample of the job's {@link Noise}; or as they are, if it has
   * none. Their field must be one from {@link Noise#field}. Call it once, in {@link
   * Protocol#compute}, with all that is to be opened. No peer knows any part of the noise, and it
   * follows from the submissions, so a window that is tried again gets the same. Opens masked
   * values.
   */
  SecretVector addNoise(SecretVector values);
}
