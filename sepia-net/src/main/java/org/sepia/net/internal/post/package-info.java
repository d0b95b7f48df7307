/** A daemon's standing links: whom it trusts, dialling, quotas, and letters over them. */
@NullMarked
package org.sepia.net.internal.post;

import org.jspecify.annotations.NullMarked;
