package org.sepia.internal.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sepia.mpc.Field;

/**
 * Randomness made ahead of time, by field: tables with one column for each use. Taking columns
 * removes them, so none is used twice.
 */
public final class Stock {
  private final Map<Field, Deque<Piece>> pieces = new HashMap<>();

  /** Columns {@code from} up to {@code to} of a table. */
  private static final class Piece {
    final long[][] rows;
    final int from;
    final int to;

    Piece(long[][] rows, int from, int to) {
      this.rows = rows;
      this.from = from;
      this.to = to;
    }
  }

  Stock() {}

  /** Adds the first {@code columns} columns of a table. */
  public void add(Field field, long[][] rows, int columns) {
    of(field).add(new Piece(rows, 0, columns));
  }

  /** Moves the oldest columns to the start of a table until it is full; returns how many. */
  public int take(Field field, long[][] into) {
    int taken = 0;
    for (Piece piece : remove(field, into[0].length)) {
      for (int row = 0; row < into.length; row++) {
        System.arraycopy(piece.rows[row], piece.from, into[row], taken, piece.to - piece.from);
      }
      taken += piece.to - piece.from;
    }
    return taken;
  }

  /** The columns in stock. */
  public long size(Field field) {
    return of(field).stream().mapToLong(piece -> piece.to - piece.from).sum();
  }

  /** Moves the fraction {@code part / whole} of each field's columns to another stock. */
  void moveTo(Stock other, long part, long whole) {
    for (Field field : pieces.keySet()) {
      other.of(field).addAll(remove(field, size(field) * part / whole));
    }
  }

  private List<Piece> remove(Field field, long columns) {
    Deque<Piece> queue = of(field);
    List<Piece> removed = new ArrayList<>();
    for (long wanted = columns; wanted > 0 && !queue.isEmpty(); ) {
      Piece piece = queue.remove();
      int end = (int) Math.min(piece.to, piece.from + wanted);
      removed.add(new Piece(piece.rows, piece.from, end));
      if (end < piece.to) {
        queue.addFirst(new Piece(piece.rows, end, piece.to));
      }
      wanted -= end - piece.from;
    }
    return removed;
  }

  private Deque<Piece> of(Field field) {
    return pieces.computeIfAbsent(field, unused -> new ArrayDeque<>());
  }
}
