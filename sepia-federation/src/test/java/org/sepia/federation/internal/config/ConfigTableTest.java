package org.sepia.federation.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTableTest {
  private static ConfigTable table(String line) {
    return ConfigTable.parse("peer.toml", "format = 1\n[data.x]\n" + line).table("data").table("x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"4", "'4'", "[4]", "['4']"})
  void aSourceTakesAValueWithOrWithoutQuotesAndBrackets(String value) {
    ConfigTable source = table("lanes = " + value).lenient();
    assertThat(source.number("lanes", 1, 9, 1)).isEqualTo(4);
    assertThat(source.text("lanes")).isEqualTo("4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[4, 5]", "[]", "'four'", "4.5", "10"})
  void butNoOtherValueAndSaysWhere(String value) {
    assertThatThrownBy(() -> table("lanes = " + value).lenient().number("lanes", 1, 9, 1))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("peer.toml, line 3: ");
  }

  @Test
  void anotherModulesRefusalGetsItsLine() {
    assertThatThrownBy(() -> table("hosts = ['a b']").list("hosts", URI::new))
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith("peer.toml, line 3: Illegal character");
  }
}
