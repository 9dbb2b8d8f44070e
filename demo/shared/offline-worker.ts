// A service worker that shows a page's cached copy when the network is down. Each page caches itself.
interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

addEventListener('fetch', (event) => {
  const { request } = event as FetchEvent;
  if (request.mode !== 'navigate') return;
  const cached = async (): Promise<Response> =>
    (await caches.match(request, { ignoreSearch: true })) ?? Response.error();
  (event as FetchEvent).respondWith(fetch(request).catch(cached));
});
