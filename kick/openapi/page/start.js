"use strict";

// Swagger UI reads descriptions as Markdown and HTML, which would swallow the <token> in a doc
// tag. Here they are text.
const plainText = ({ React }) => {
  const Text = ({ source }) =>
    typeof source === "string" && source !== ""
      ? React.createElement("div", { className: "renderedMarkdown" }, React.createElement("p", null, source))
      : null;
  return { wrapComponents: { Markdown: () => Text } };
};

const domNode = document.getElementById("docs");
const docs = SwaggerUIBundle({
  domNode,
  url: new URL(domNode.dataset.document, location.href).href,
  oauth2RedirectUrl: new URL("oauth2-redirect.html", document.currentScript.src).href,
  presets: [SwaggerUIBundle.presets.apis, plainText],
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null,
});
docs.initOAuth({ clientId: domNode.dataset.client, usePkceWithAuthorizationCodeGrant: true });
