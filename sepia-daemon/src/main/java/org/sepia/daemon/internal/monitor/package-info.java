/** Metrics and health over HTTP. */
@NullMarked
package org.sepia.daemon.internal.monitor;

import org.jspecify.annotations.NullMarked;
