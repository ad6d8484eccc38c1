package dev.mochi.runtime.net;

import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.concurrent.Outside;

/** {@code http.exchange_waiting} in ir/intrinsics.py. */
public final class WaitingHttp {
  private WaitingHttp() {}

  public static MochiMap<Str, Object> exchange(
      Str method, Str url, MochiMap<Str, Str> headers, Str body, double seconds) {
    return Outside.await(() -> Http.attempt(method, url, headers, body, seconds));
  }
}
