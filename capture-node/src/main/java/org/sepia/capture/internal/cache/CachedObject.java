package org.sepia.capture.internal.cache;

import org.sepia.capture.internal.flow.Download;

/** What a log says of one object. */
final class CachedObject {
  final String name;
  final int hash;

  /** From 0, in the order of the first requests. */
  final int number;

  /** The largest that a request stated, or the farthest that one reached. */
  long size;

  long requests;
  long requestedBytes;
  long firstMillis = Long.MAX_VALUE;
  long lastMillis;

  CachedObject(String name, int hash, int number) {
    this.hash = hash;
    this.name = name;
    this.number = number;
  }

  void add(long millis, long offset, Download download) {
    size = Math.max(size, Math.max(download.size(), offset + download.bytes()));
    requests++;
    requestedBytes += download.bytes();
    firstMillis = Math.min(firstMillis, millis);
    lastMillis = Math.max(lastMillis, millis);
  }
}
