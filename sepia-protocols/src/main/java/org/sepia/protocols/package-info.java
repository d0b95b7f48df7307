/**
 * The protocols that come with SEPIA. They use only the public API, like any plug-in; everything
 * that one of them opens is opened in its own {@code compute} method or in {@code Table}.
 */
@NullMarked
package org.sepia.protocols;

import org.jspecify.annotations.NullMarked;
