package org.sepia.net.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.ssl.OpenSsl;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.sepia.testsupport.Needs;

/** The tests of links leave BoringSSL out on a platform where it does not load. */
@Tag(Needs.TAG)
@EnabledIfSystemProperty(named = "sepia.requireAll", matches = "true")
class NativeTlsTest {
  @Test
  void boringSslLoadsWhereNoTestMayBeSkipped() {
    assertThat(OpenSsl.unavailabilityCause()).isNull();
  }
}
