/**
 * Carries the engine's sessions over the links between privacy peers, in a federation and in a
 * local run alike.
 */
@NullMarked
package org.sepia.privacypeer.internal.mesh;

import org.jspecify.annotations.NullMarked;
