"use strict";

// The authorization server has sent its answer to this window. Pass it to the page that asked.
const asked = window.opener?.swaggerUIRedirectOauth2;
const answer = new URLSearchParams(location.search);

if (asked && answer.get("state") !== asked.state) {
  document.getElementById("outcome").textContent = "This answer is not for the sign-in that was started.";
} else if (asked) {
  if (answer.has("code")) {
    delete asked.state;
    asked.auth.code = answer.get("code");
    asked.callback({ auth: asked.auth, redirectUrl: asked.redirectUrl });
  } else {
    const message = answer.get("error_description") ?? answer.get("error") ?? "The server sent no code.";
    asked.errCb({ authId: asked.auth.name, source: "auth", level: "error", message });
  }
  window.close();
}
