/** Sources of flows that never end, such as a collector, a growing log or a topic. */
@NullMarked
package org.sepia.capture.internal.stream;

import org.jspecify.annotations.NullMarked;
