package org.sepia.net.internal.peers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.net.internal.wire.WireMessage;

class RemoteStateTest {
  @Test
  void aMemberThatCannotReadTheNextEditionIsToldApartFromOneThatLacksIt() {
    Edition first = TestMembers.edition(1, 0, 3, Map.of(), "p", "q", "r", "a");
    Edition second = TestMembers.edition(2, 1, 3, Map.of(), "p", "q", "r", "a");
    var ofRelease1 =
        new WireMessage.Introduction(TestMembers.START, false, Map.of(1, first.digest()));
    RemoteState member = new RemoteState("a");

    member.heard(ofRelease1, TestMembers.START);
    Comparison before = member.compare(TestMembers.editions(first, second));
    assertThat(before.latestFormat()).isEqualTo(1);
    assertThat(before.gaps()).singleElement().asString().startsWith("a is too old for edition 2");

    member.heard(ofRelease1.reading(2), TestMembers.START);
    Comparison after = member.compare(TestMembers.editions(first, second));
    assertThat(after.latestFormat()).isEqualTo(2);
    assertThat(after.held().values()).containsExactly(first.digest());
    assertThat(after.gaps()).singleElement().asString().startsWith("a does not hold edition 2");
  }
}
