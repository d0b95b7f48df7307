/** Receives flow exports over UDP. */
@NullMarked
package org.sepia.capture.internal.collector;

import org.jspecify.annotations.NullMarked;
