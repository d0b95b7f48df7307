/** How a peer is: the file that its daemon keeps up to date, and what counts as a problem. */
@NullMarked
package org.sepia.daemon.internal.status;

import org.jspecify.annotations.NullMarked;
