package org.sepia.protocol;

import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;

/**
 * The shares that one privacy peer holds of the roster's submissions. Columns are numbered as in
 * {@link Protocol#columns}. Reading them is local and opens nothing.
 */
public interface Inputs {
  /** The engine that these shares belong to. */
  Engine engine();

  /** How many input peers take part, which can be fewer than the job allows. */
  int count();

  /** One input peer's column; peers are numbered from 0 in the roster's order. */
  SecretVector ofPeer(int peer, int column);

  /** The column of every input peer, one after another. */
  SecretVector column(int column);

  /** The column added up over the input peers, position by position. */
  SecretVector sum(int column);
}
