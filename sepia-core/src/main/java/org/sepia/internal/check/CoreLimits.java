package org.sepia.internal.check;

/** Limits that the public types enforce, and that a later release may raise. */
public final class CoreLimits {
  /** The highest format of a job, and of a federation file, that this release knows. */
  public static final int LATEST_FORMAT = 2;

  /** The most scalars of one result. */
  public static final int MAX_SCALARS = 64;

  private CoreLimits() {}
}
