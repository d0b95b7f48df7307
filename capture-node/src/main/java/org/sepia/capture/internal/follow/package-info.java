/**
 * Follows a log as it is written and rotated. A place in it is known by the line that stands there,
 * so it is found again in a file that has been renamed, copied or compressed.
 */
@NullMarked
package org.sepia.capture.internal.follow;

import org.jspecify.annotations.NullMarked;
