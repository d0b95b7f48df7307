package org.sepia.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.field.Arithmetic;
import org.sepia.mpc.ComputationException;

/**
 * The check of a lane's {@link Resharing}s, which must pass before anything is opened on it.
 *
 * <p>First the members compare hashes of the terms that they have learnt. If the honest ones agree,
 * every sharing is of degree t, and each error is an amount that the cheats chose. Only then does
 * each group add up its {@link ErrorFold}, which must give 0. In the other order the errors, and so
 * whether the check fails, could depend on secrets.
 *
 * <p>A branch may open what its parent left unchecked, and the parent what a branch did. So a
 * branch inherits its parent's claims, and leaves its own to the parent when it ends.
 */
public final class Checks {
  private final Lane lane;
  private final @Nullable Checks parent;
  private final Map<Long, ErrorFold> folds = new HashMap<>();
  private Claims inherited = new Claims();
  private Claims own = new Claims();
  private boolean hasPassed;
  private volatile boolean hasEnded;

  Checks(Lane lane, @Nullable Checks parent) {
    this.lane = lane;
    this.parent = parent;
    if (parent != null) {
      inherited = parent.pending();
    }
  }

  /** Notes the hash of terms that these members have just learnt. */
  void learnt(int[] members, HashCode terms) {
    for (int member : members) {
      own.add(member, terms);
    }
  }

  ErrorFold fold(Arithmetic field) {
    return folds.computeIfAbsent(field.id(), unused -> ErrorFold.of(lane.active(), field));
  }

  private Claims own() {
    folds.values().forEach(fold -> own.add(fold.parts()));
    folds.clear();
    return own;
  }

  private Claims pending() {
    return new Claims().addAll(inherited).addAll(own());
  }

  private boolean hasOwn() {
    return !folds.isEmpty() || !own.isEmpty();
  }

  private void pass() {
    inherited = new Claims();
    own = new Claims();
    hasPassed = true;
  }

  /** Takes over from branches that have ended. Any check of theirs covered all of this lane's. */
  void join(List<Checks> branches) {
    if (branches.stream().anyMatch(branch -> branch.hasPassed)) {
      pass();
    }
    for (Checks branch : branches) {
      own.addAll(branch.own());
      branch.pass();
      branch.hasEnded = true;
    }
  }

  /** The nearest lane, from this one up, on whose unchecked work a secret made now may rest. */
  public @Nullable Checks responsible() {
    return hasOwn() ? this : parent == null ? null : parent.responsible();
  }

  /**
   * Fails the session if another lane's work is outside these checks, as it runs beside this one.
   */
  public void requireCovering(Checks other) {
    Checks running = other;
    while (running.hasEnded) {
      running = requireNonNull(running.parent);
    }
    for (Checks each = this; each != running; each = each.parent) {
      if (each == null) {
        throw lane.session()
            .forGood(
                new ComputationException(
                    "A secret went from one computation of Engine.together to another while both were running."
                        + " Under active security it must be returned, and used afterwards."));
      }
    }
  }

  boolean arePending() {
    return hasOwn() || !inherited.isEmpty();
  }

  /** Two rounds, or none if nothing is unchecked. */
  public void run() {
    if (arePending()) {
      run(() -> {});
    }
  }

  /** Two rounds, in the first of which the frames of an earlier step are received too. */
  void run(Runnable receiveEarlier) {
    Claims claims = pending();
    HashComparison comparison = HashComparison.start(lane, claims::inCommonWith);
    receiveEarlier.run();
    comparison.finish("some were sent different numbers");
    List<ZeroCheck> sums = new ArrayList<>();
    for (Claims.Parts parts : claims.parts()) {
      sums.add(ZeroCheck.start(lane, parts));
    }
    sums.forEach(ZeroCheck::finish);
    lane.countRound();
    pass();
  }
}
