/** A test kit: privacy peers in memory, and a cleartext back end for debugging. */
@NullMarked
package org.sepia.testing;

import org.jspecify.annotations.NullMarked;
