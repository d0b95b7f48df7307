/** What the public types check beyond the API: limits, and preconditions in the clear. */
@NullMarked
package org.sepia.internal.check;

import org.jspecify.annotations.NullMarked;
