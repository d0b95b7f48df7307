package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.testfederation.StoredFederation;
import org.sepia.testsupport.Samples;

/** Bookmarks of the second version, which say when records arrived. */
class BookmarksSampleTest {
  @ParameterizedTest
  @MethodSource(StoredFederation.FORMAT_2)
  void theyAreReadWhole(String release) {
    Bookmarks bookmarks = Bookmarks.read(Samples.path(release + "/a/state/feed-logins.json"));
    assertThat(bookmarks.placement())
        .isEqualTo(new WindowRules(null, WindowRules.Time.AUTO, false, false, 1).placement());
    assertThat(bookmarks.settled()).isNotEmpty();
    Bookmarks.Mark mark = Iterables.getOnlyElement(bookmarks.sources().values());
    assertThat(mark.number()).isOne();
    assertThat(mark.arrivals()).extracting(Arrivals.Step::from).containsExactly(1L);
  }
}
