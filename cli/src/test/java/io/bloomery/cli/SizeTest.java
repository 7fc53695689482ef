package io.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizeTest {
  private static Outcome size(String flags) {
    return Outcome.run((Object[]) ("size " + flags).split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--keys 1,000,000 --rate 2%; 1000000; 8142364; 6; 0.0201",
        "--keys 1e6 --rate 1/50; 1000000; 8142364; 6; 0.0201",
        "--keys 1000 --bits 10_000; 1000; 10000; 7; 0.00819",
        "--bits 9586 --rate 0.01; 1000; 9586; 7; 0.0100",
        "--keys 1000 --hashes 7; 1000; 10099; 7; 0.0078",
        "--bits 10099 --hashes 7; 1000; 10099; 7; 0.0078",
        "--keys 1000 --bits 10000 --hashes 1; 1000; 10000; 1; 0.0952",
        "--keys 1000 --hashes 2 --rate 0.01; 1000; 18983; 2; 0.01",
        "--bits 18983 --hashes 2 --rate 0.01; 1000; 18983; 2; 0.01",
        "--keys 1000 --bits 10000 --rate 0.01; 1000; 10000; 5; 0.00943"
      })
  void findsTheRest(String flags, String keys, String bits, String hashes, double rate) {
    Outcome result = size(flags + " --json").succeeded();
    assertThat(List.of(result.json("/keys"), result.json("/bits"), result.json("/hashes")))
        .containsExactly(keys, bits, hashes);
    assertThat(result.number("/rate")).isCloseTo(rate, withinPercentage(1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--keys 1000; give --keys or --bits",
        "--hashes 3 --rate 0.1; give --keys or --bits",
        "--keys 1 --bits 2 --hashes 3 --rate 0.1; one or two more",
        "--keys 1.000 --rate 0.1; whole number",
        "--keys 0 --rate 0.1; whole number",
        "--keys 10 --rate 0,02; such as 0.02",
        "--keys 10 --rate 2; between 0 and 1",
        "--keys 10 --rate NaN; between 0 and 1",
        "--keys 10 --hashes 1e12; at most 255",
        "--bits 3 --rate 0.001; not even one key",
        "--keys 1e15 --hashes 1 --rate 1e-9; more than 1e18",
        "--keys 1000 --bits 2000 --rate 0.01; 9,586 bits"
      })
  void namesWhatIsWrong(String flags, String cause) {
    size(flags).failedWith(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--keys 1000 --rate 1%",
        "--keys 7 --rate 0.35",
        "--keys 1e9 --rate 1e-9",
        "--keys 50 --rate 0.8"
      })
  void theSizeThatItGivesIsEnoughAndItSaysWhatMeetsTheRateExactly(String flags) {
    Outcome first = size(flags + " --json");
    Outcome again = size(flags + " --json --bits " + first.json("/bits")).succeeded();
    assertThat(again.out()).isEqualTo(first.out());
  }

  @Test
  void aRateThatWholeHashesMissIsOwnedUpTo() {
    assertThat(size("--keys 1000 --rate 1%").out()).contains("9,586", "6.64", "9,593 bits");
    assertThat(size("--keys 1000 --rate 1% --bits 9593 --json").number("/rate"))
        .isLessThanOrEqualTo(0.01);
  }
}
