/**
 * What the daemons say to each other, apart from any socket, so that a simulation can carry it too.
 */
@NullMarked
package org.sepia.net.internal.message;

import org.jspecify.annotations.NullMarked;
