/** Receives flow exports over UDP. */
@NullMarked
package org.sepia.capture.collector;

import org.jspecify.annotations.NullMarked;
