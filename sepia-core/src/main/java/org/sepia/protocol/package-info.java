/**
 * Protocols and their jobs. A {@link org.sepia.protocol.Protocol} says what an input peer shares,
 * what the privacy peers compute and how the result reads; a {@link org.sepia.protocol.Job} holds
 * the public parameters of one use of it.
 */
@NullMarked
package org.sepia.protocol;

import org.jspecify.annotations.NullMarked;
