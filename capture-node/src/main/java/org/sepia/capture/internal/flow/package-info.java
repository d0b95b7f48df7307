/**
 * The flow record that every traffic format is read into, and the address prefixes that are matched
 * against it.
 */
@NullMarked
package org.sepia.capture.internal.flow;

import org.jspecify.annotations.NullMarked;
