/** A daemon's standing links: whom it trusts, dialling, quotas, and messages over them. */
@NullMarked
package org.sepia.net.internal.peers;

import org.jspecify.annotations.NullMarked;
