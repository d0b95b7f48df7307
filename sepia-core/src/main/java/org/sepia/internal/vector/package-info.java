/**
 * The two back ends of the public vector API, on shares and in the clear, and the operations that
 * are written once for both.
 */
@NullMarked
package org.sepia.internal.vector;

import org.jspecify.annotations.NullMarked;
