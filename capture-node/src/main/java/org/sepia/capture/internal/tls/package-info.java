/**
 * What the clear part of a TLS handshake shows, and what its certificates are worth. It works on
 * bytes in stream order, and never contacts anyone.
 */
@NullMarked
package org.sepia.capture.internal.tls;

import org.jspecify.annotations.NullMarked;
