import createClient from "openapi-fetch";

import type { paths as FixturePaths } from "./generated/fixture.ts";
import type { paths as TaskPaths } from "./generated/taskapi.ts";

function same<T>(got: T, want: T) {
  if (got !== want) throw new Error(`got ${got}, want ${want}`);
}

export async function taskapi(baseUrl: string, token: string) {
  const api = createClient<TaskPaths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const created = await api.POST("/api/v1/tasks", { body: { title: "Generated", tags: ["client"], due: "2030-01-02" } });
  if (!created.data) throw new Error(created.error.detail);
  same(created.data.priority, 3);

  const params = { path: { id: created.data.id } };
  same((await api.PATCH("/api/v1/tasks/{id}", { params, body: { due: null } })).data?.due, null);
  same((await api.GET("/api/v1/tasks/{id}", { params })).data?.title, "Generated");
  same((await api.GET("/api/v1/tasks", { params: { query: { limit: 1 } } })).response.status, 200);
  same((await api.POST("/api/v1/tasks", { body: { title: "" } })).error?.errors?.[0].field, "title");
  same((await api.DELETE("/api/v1/tasks/{id}", { params })).response.status, 204);
  same((await api.GET("/api/v1/tasks/{id}", { params })).error?.status, 404);

  // @ts-expect-error a task needs a title
  same((await api.POST("/api/v1/tasks", { body: { priority: 1 } })).error?.status, 422);
  // @ts-expect-error an id is a number
  same((await api.GET("/api/v1/tasks/{id}", { params: { path: { id: "first" } } })).error?.status, 422);
}

export async function fixture(baseUrl: string) {
  const api = createClient<FixturePaths>({ baseUrl });
  const tree = await api.PUT("/api/v1/nodes", { body: { items: [{ name: "a", children: [{ name: "b" }] }] } });
  same(tree.data?.items[0].children[0].name, "b");
  same(tree.data?.items[0].parent, null);

  const params = { path: { id: 7, path: "a b/c" }, query: { tag: ["x,y", "z"] }, header: { "X-Key": "k" } };
  const { data } = await api.GET("/api/v1/sources/{id}/{path}", { params });
  same([data?.id, data?.rest, data?.tags.join("|"), data?.key].join(), "7,a b/c,x,y|z,k");
}
