/**
 * Who takes part: a member's own {@link org.sepia.federation.internal.member.Identity}, and the
 * public {@link org.sepia.federation.internal.member.Federation} that pins every member's
 * certificate.
 */
@NullMarked
package org.sepia.federation.internal.member;

import org.jspecify.annotations.NullMarked;
