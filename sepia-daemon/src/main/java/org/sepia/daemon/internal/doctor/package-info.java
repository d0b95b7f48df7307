/** Checks of one peer's set-up and links, each with its remedy. */
@NullMarked
package org.sepia.daemon.internal.doctor;

import org.jspecify.annotations.NullMarked;
