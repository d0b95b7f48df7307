/**
 * Who takes part: a member's own {@link org.sepia.net.Identity}, and the public {@link
 * org.sepia.net.Federation} that pins every member's certificate.
 */
@NullMarked
package org.sepia.net;

import org.jspecify.annotations.NullMarked;
