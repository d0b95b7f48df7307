/**
 * A computation, a plug-in protocol and an embedded input peer, each written against the public API
 * alone.
 */
@NullMarked
package org.sepia.examples;

import org.jspecify.annotations.NullMarked;
