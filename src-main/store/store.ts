import { Activity } from './activity.ts';
import { ChangeStore } from './changes.ts';
import { ChatStore } from './chats.ts';
import { Database } from './database.ts';
import { ExposureStore } from './exposure.ts';
import type { StoreLoader } from './json-file.ts';
import { McpStore } from './mcp.ts';
import { MessageStore } from './messages.ts';
import { PinStore } from './pins.ts';
import { Presence } from './presence.ts';
import { Projects } from './projects.ts';
import { Records } from './records.ts';
import { SettingsStore } from './settings.ts';

/** Everything that Sluice keeps in its home. */
export interface Store {
  home: string;
  db: Database;
  settings: SettingsStore;
  projects: Projects;
  chats: ChatStore;
  messages: MessageStore;
  records: Records;
  activity: Activity;
  changes: ChangeStore;
  exposure: ExposureStore;
  pins: PinStore;
  mcp: McpStore;
  close(): Promise<void>;
}

export function openStore(home: string, loadStore?: StoreLoader): Store {
  const db = new Database(home);
  const presence = new Presence(home);
  const settings = new SettingsStore(home, loadStore);
  return {
    home,
    db,
    settings,
    projects: new Projects(db),
    chats: new ChatStore(db, presence),
    messages: new MessageStore(db),
    records: new Records(db, presence),
    activity: new Activity(db),
    changes: new ChangeStore(db),
    exposure: new ExposureStore(db),
    pins: new PinStore(db),
    mcp: new McpStore(db),
    async close() {
      await settings.close();
      db.close();
      presence.close();
    },
  };
}
