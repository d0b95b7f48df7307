/** Whether a cache would pay: what a log requests, and its replay through caches of any size. */
@NullMarked
package org.sepia.capture.internal.cache;

import org.jspecify.annotations.NullMarked;
