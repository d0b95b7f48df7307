/**
 * The messages between peers and their bytes, as docs/wire-format.md describes them. Every length
 * is checked before anything is allocated for it.
 */
@NullMarked
package org.sepia.net.internal.wire;

import org.jspecify.annotations.NullMarked;
