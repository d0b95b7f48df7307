/** The input peer's links to the privacy peers, and its count of their reports. */
@NullMarked
package org.sepia.inputpeer.internal;

import org.jspecify.annotations.NullMarked;
