/**
 * Who takes part: a member's own {@link org.sepia.net.internal.member.Identity}, and the public
 * {@link org.sepia.net.internal.member.Federation} that pins every member's certificate.
 */
@NullMarked
package org.sepia.net.internal.member;

import org.jspecify.annotations.NullMarked;
