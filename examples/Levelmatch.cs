// levelmatch for Unity. Drop this file into Assets, and add the package com.unity.nuget.newtonsoft-json.
// Call it from one thread. It starts no thread or timer of its own, since WebGL builds have none.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
using UnityEngine.Networking;
#endif

namespace Levelmatch
{
    public sealed class Reply
    {
        /// <summary>0 if the service could not be reached.</summary>
        public int Status;
        public string Body;
        public string RetryAfter;
    }

    /// <summary>All that the client needs from an engine.</summary>
    public interface IHost
    {
        Task<Reply> Post(string url, string credential, string json);
        /// <summary>Null or empty if nothing was saved.</summary>
        string Load(string name);
        void Save(string name, string text);
    }

    public sealed class LevelmatchException : Exception
    {
        public readonly int Status;
        /// <summary>Seconds that the service asked for before the next attempt, or 0.</summary>
        public readonly int RetryAfter;
        /// <summary>Such as urn:levelmatch:erased. Null unless the service itself answered.</summary>
        public readonly string Type;

        public LevelmatchException(string message, int status, int retryAfter, string type = null) : base(message)
        {
            Type = type;
            Status = status;
            RetryAfter = retryAfter;
        }
    }

    public sealed class Client
    {
        const int Batch = 100;
        // Above any valid outcome, and low enough that a full batch fits a request.
        const int MaxOutcomeBytes = 10000;

        /// <summary>An outcome was refused for good, and has left the outbox.</summary>
        public event Action<JObject, string> Rejected;
        /// <summary>Saving failed, or a send in the background did. Both are tried again.</summary>
        public event Action<Exception> Failed;

        readonly IHost host;
        readonly string address;
        readonly string publicKey;
        readonly System.Random jitter = new System.Random();
        readonly System.Diagnostics.Stopwatch clock = System.Diagnostics.Stopwatch.StartNew();
        // Not accepted yet, oldest first.
        readonly List<JObject> waiting;
        // Safe with the service, and resent only to keep picks fresh while its queue is behind.
        readonly List<JObject> accepted;
        JObject guest;
        Task lastTurn = Task.FromResult(true);
        int failures;
        double sendAtSeconds;

        public Client(IHost host, string url, string game, string publicKey)
        {
            this.host = host;
            this.publicKey = publicKey;
            address = url.TrimEnd('/') + "/v1/games/" + game;
            var text = host.Load(address);
            var saved = string.IsNullOrEmpty(text) ? new JObject() : Parse(text);
            guest = saved["guest"] as JObject;
            waiting = (saved["waiting"] ?? new JArray()).Cast<JObject>().ToList();
            accepted = (saved["accepted"] ?? new JArray()).Cast<JObject>().ToList();
        }

        /// <summary>Null until the service has first been reached.</summary>
        public string Player => (string)guest?["player"];
        /// <summary>Restores this guest on another device. Whoever has it can play as them.</summary>
        public string RecoveryCode => (string)guest?["recoveryCode"];
        /// <summary>The number of outcomes that the service has yet to accept.</summary>
        public int Pending => waiting.Count;

        /// <summary>Saves an outcome, such as { level, result, seconds }, and gives its id.</summary>
        public string Report(JObject given)
        {
            var outcome = (JObject)given.DeepClone();
            outcome["id"] = (string)outcome["id"] ?? Guid.NewGuid().ToString("N");
            if (outcome["time"] == null) outcome["time"] = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
            if (Encoding.UTF8.GetByteCount(outcome.ToString(Formatting.None)) > MaxOutcomeBytes)
                Rejected?.Invoke(outcome, "data: is too large");
            else
                waiting.Add(outcome);
            Save();
            return (string)outcome["id"];
        }

        /// <summary>
        /// Reports an outcome, if given, and gets what to play next. If this throws, the outcome is still in
        /// the outbox: do not report it again. `more` holds other fields of the request, such as consent.
        /// </summary>
        public async Task<JObject> Next(JObject outcome = null, int count = 1, string pool = null, JObject more = null)
        {
            if (outcome != null) Report(outcome);
            JObject reply = null;
            await InTurn(async () =>
            {
                if (waiting.Count > Batch) await Drain();
                await AsGuest(async () =>
                {
                    var body = new JObject { ["player"] = Player, ["count"] = count };
                    if (pool != null) body["pool"] = pool;
                    if (more != null) body.Merge(more);
                    var unconfirmed = accepted.Concat(waiting).ToList();
                    reply = await Deliver("/next", body, unconfirmed.Skip(unconfirmed.Count - Batch).ToList());
                });
            });
            return reply;
        }

        /// <summary>Ends once the service has accepted or rejected everything in the outbox.</summary>
        public Task Flush() => InTurn(Drain);

        /// <summary>Call this every frame. It sends what is waiting, and backs off after a failure.</summary>
        public async void Tick()
        {
            if (waiting.Count == 0 || !lastTurn.IsCompleted || clock.Elapsed.TotalSeconds < sendAtSeconds) return;
            try { await Flush(); }
            catch (Exception error) { Failed?.Invoke(error); }
        }

        /// <summary>Becomes the guest who has this code. The present guest's outbox is sent first.</summary>
        public Task Recover(string recoveryCode) => InTurn(async () =>
        {
            if (guest != null) await Drain();
            Become(await Post("/guests/tokens", publicKey, new JObject { ["recoveryCode"] = recoveryCode }));
        });

        // One task at a time, so that outcomes arrive in order.
        async Task InTurn(Func<Task> work)
        {
            var previous = lastTurn;
            var turn = new TaskCompletionSource<bool>();
            lastTurn = turn.Task;
            await previous;
            try
            {
                await work();
                failures = 0;
                sendAtSeconds = 0;
            }
            catch (Exception error)
            {
                var pause = Math.Min(0.4 * Math.Pow(2, ++failures), 60) * (1 + jitter.NextDouble()) / 2;
                var asked = (error as LevelmatchException)?.RetryAfter ?? 0;
                sendAtSeconds = clock.Elapsed.TotalSeconds + asked + pause;
                throw;
            }
            finally { turn.SetResult(true); }
        }

        async Task Drain()
        {
            while (waiting.Count > 0)
                await AsGuest(() => Deliver("/outcomes", new JObject(), waiting.Take(Batch).ToList()));
        }

        async Task<JObject> Deliver(string path, JObject body, List<JObject> batch)
        {
            body["outcomes"] = new JArray(batch);
            var reply = await Post(path, (string)guest["token"], body);
            var reasons = reply["rejected"].ToDictionary(item => (int)item["index"], item => (string)item["reason"]);
            var confirmed = (reply["confirmed"] ?? new JArray()).Select(id => (string)id).ToList();
            for (var index = 0; index < batch.Count; index++)
            {
                var outcome = batch[index];
                if (!waiting.Remove(outcome)) accepted.Remove(outcome);
                if (!reasons.ContainsKey(index) && !confirmed.Contains((string)outcome["id"])) accepted.Add(outcome);
            }
            accepted.RemoveRange(0, Math.Max(0, accepted.Count - Batch));
            Save();
            foreach (var reason in reasons) Rejected?.Invoke(batch[reason.Key], reason.Value);
            return reply;
        }

        // The service decides when a token has expired, since the device's clock may be wrong.
        async Task AsGuest(Func<Task> work)
        {
            if (guest == null) Become(await Post("/guests", publicKey, new JObject()));
            try
            {
                try
                {
                    await work();
                    return;
                }
                catch (LevelmatchException error) when (error.Status == 401) { }
                Become(await Renew());
                await work();
            }
            catch (LevelmatchException error) when (error.Type == "urn:levelmatch:erased")
            {
                var refused = waiting.ToList();
                waiting.Clear();
                Become(null);
                foreach (var outcome in refused) Rejected?.Invoke(outcome, error.Message);
                throw;
            }
        }

        async Task<JObject> Renew()
        {
            try { return await Post("/guests/tokens", publicKey, new JObject { ["recoveryCode"] = RecoveryCode }); }
            // Only the service's own word may cost a player their code, and not a 404 from something in between.
            catch (LevelmatchException error) when (error.Type == "urn:levelmatch:unknown-recovery-code") { }
            return await Post("/guests", publicKey, new JObject());
        }

        void Become(JObject session)
        {
            if ((string)session?["player"] != Player) accepted.Clear();
            guest = session;
            Save();
        }

        async Task<JObject> Post(string path, string credential, JObject body)
        {
            var reply = await host.Post(address + path, credential, body.ToString(Formatting.None));
            JObject json = null;
            try { json = Parse(reply.Body ?? ""); }
            catch (JsonException) { } // A gateway's error page, or a captive portal.
            if (reply.Status / 100 == 2 && json != null) return json;
            int retryAfter;
            int.TryParse(reply.RetryAfter, out retryAfter);
            throw new LevelmatchException((string)json?["detail"] ?? "Cannot reach " + address, reply.Status, retryAfter, (string)json?["type"]);
        }

        void Save()
        {
            var state = new JObject { ["guest"] = guest, ["waiting"] = new JArray(waiting), ["accepted"] = new JArray(accepted) };
            try { host.Save(address, state.ToString(Formatting.None)); }
            catch (Exception error) { Failed?.Invoke(error); }
        }

        // By default the parser would turn an id that looks like a date into one.
        static JObject Parse(string text) =>
            JObject.Load(new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None });
    }

#if UNITY_5_3_OR_NEWER
    public sealed class UnityHost : IHost
    {
        public Task<Reply> Post(string url, string credential, string json)
        {
            var request = new UnityWebRequest(url, "POST")
            {
                uploadHandler = new UploadHandlerRaw(Encoding.UTF8.GetBytes(json)),
                downloadHandler = new DownloadHandlerBuffer(),
                timeout = 15,
            };
            request.SetRequestHeader("Authorization", "Bearer " + credential);
            request.SetRequestHeader("Content-Type", "application/json");
            var done = new TaskCompletionSource<Reply>();
            request.SendWebRequest().completed += _ =>
            {
                var reply = new Reply
                {
                    Status = (int)request.responseCode,
                    Body = request.downloadHandler.text,
                    RetryAfter = request.GetResponseHeader("Retry-After"),
                };
                request.Dispose();
                done.SetResult(reply);
            };
            return done.Task;
        }

        public string Load(string name) => PlayerPrefs.GetString(name);

        public void Save(string name, string text)
        {
            PlayerPrefs.SetString(name, text);
            PlayerPrefs.Save();
        }
    }
#endif
}
