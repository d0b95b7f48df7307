/**
 * Computing on secrets. A {@link org.sepia.mpc.SecretVector} is one privacy peer's shares of a
 * vector; every privacy peer runs the same straight-line code on its own, and the {@link
 * org.sepia.mpc.Engine} keeps them in step.
 */
@NullMarked
package org.sepia.mpc;

import org.jspecify.annotations.NullMarked;
