package org.sepia.capture.internal.cache;

import java.util.Arrays;

/** Which of some numbered items a cache holds, as a ring from the newest to the oldest. */
final class LruOrder {
  private static final int ABSENT = -1;

  /** Each item's newer and older neighbour, side by side so that one cache line has both. */
  private final int[] links;

  /** Stands between the oldest and the newest. */
  private final int ends;

  LruOrder(int items) {
    ends = items;
    links = new int[2 * items + 2];
    Arrays.fill(links, ABSENT);
    join(ends, ends);
  }

  /** Makes the item the newest, if it is held. */
  boolean touch(int item) {
    if (links[2 * item] == ABSENT) {
      return false;
    }
    join(links[2 * item], links[2 * item + 1]);
    add(item);
    return true;
  }

  void add(int item) {
    join(item, links[2 * ends + 1]);
    join(ends, item);
  }

  int removeOldest() {
    int item = links[2 * ends];
    join(links[2 * item], ends);
    links[2 * item] = ABSENT;
    return item;
  }

  private void join(int newer, int older) {
    links[2 * newer + 1] = older;
    links[2 * older] = newer;
  }
}
