/** What a demo page is told of the service. `npm start` bundles it in as the constant `CONNECTION`. */
export interface Connection {
  url: string;
  game: string;
  publicKey: string;
  /** Holds a read key, which a real game must not ship. */
  consoleUrl: string;
}

/** What the page that leads to the others is told, as the constant `HOME`. */
export interface Home {
  ratingsConsole: string;
  scienceConsole: string;
  curl: string;
}
